// What the lessons need of JupyterLite's page.
const section = decodeURIComponent(location.hash.slice(1));
while (!window.jupyterapp) await new Promise((later) => setTimeout(later, 20));
const { commands, serviceManager, shell } = window.jupyterapp;

// A cell that is run before its kernel has been asked for opens a dialog, and nothing runs.
const execute = commands.execute.bind(commands);
const stayPut = (notebook) => {
  notebook.scrollToItem = notebook.scrollToCell = async () => {};
  setTimeout(() => delete notebook.scrollToItem && delete notebook.scrollToCell, 1000);
  // Outputs above change height as they run. Hold the reader's place until the reader moves.
  const box = (widget) => widget.node.getBoundingClientRect();
  const place = notebook.widgets.find((cell) => box(cell).bottom > box(notebook).top) ?? notebook;
  const { top } = box(place);
  const holder = new ResizeObserver(() => (notebook.outerNode.scrollTop += box(place).top - top));
  holder.observe(notebook.viewportNode);
  for (const move of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(move, () => holder.disconnect(), { once: true, capture: true });
  }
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

// The address names the open lesson, so that a reload comes back to it.
shell.currentChanged.connect((_, { newValue: opened }) =>
  opened?.context?.ready.then(() => history.replaceState(null, "", `?path=${encodeURIComponent(opened.context.path)}`)),
);

// A link from the site names the section that the reader was in. Cells are laid out in idle time.
while (section && !document.getElementById(section)) await new Promise((later) => setTimeout(later, 100));
document.getElementById(section)?.scrollIntoView();
