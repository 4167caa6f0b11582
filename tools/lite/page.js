// What the lessons need of JupyterLite's page.
const section = location.hash;
while (!window.jupyterapp) await new Promise((later) => setTimeout(later, 20));
const { commands, serviceManager, shell } = window.jupyterapp;

// A cell that is run before its kernel has been asked for opens a dialog, and nothing runs.
const execute = commands.execute.bind(commands);
const stayPut = (notebook) => {
  notebook.scrollToItem = notebook.scrollToCell = async () => {};
  setTimeout(() => delete notebook.scrollToItem && delete notebook.scrollToCell, 1000);
};
commands.execute = (name, args) => {
  const { sessionContext: session, content: notebook } = shell.currentWidget ?? {};
  if (!session || !/^(runmenu|notebook):(run|restart)/.test(name)) return execute(name, args);
  const run = () => {
    if (name.includes("run-all")) stayPut(notebook); // rather than leap to the last line
    return execute(name, args);
  };
  return session.isReady ? run() : session.ready.then(run);
};

// A panel is saved as its picture alone, as in lle_helpers/classroom/saving.py.
const save = serviceManager.contents.save.bind(serviceManager.contents);
serviceManager.contents.save = (path, model) => {
  for (const output of (model.content?.cells ?? []).flatMap((cell) => cell.outputs ?? [])) {
    if (output.metadata?.lle_helpers) delete output.data["application/vnd.jupyter.widget-view+json"];
  }
  return save(path, model);
};

// A link from the site names the section that the reader was in.
while (section && !shell.currentWidget?.revealed) await new Promise((later) => setTimeout(later, 50));
if (section) shell.currentWidget.revealed.then(() => shell.currentWidget.setFragment(section));
