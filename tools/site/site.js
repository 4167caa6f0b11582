// Swaps frames that Python rendered. Nothing is computed here.

// Frames come as scripts, since a page that is opened from a folder may not fetch.
window.receive = (frames) => document.currentScript.deliver(frames);
const load = (src) =>
  new Promise((deliver, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, deliver, onerror }));
  });

for (const panel of document.querySelectorAll(".panel")) {
  const sliders = [...panel.querySelectorAll("input")];
  const wanted = () => [panel.dataset.base, ...sliders.map((slider) => slider.value)];
  let loading;
  let pictured = wanted();
  const frames = () => (loading ??= load(panel.dataset.frames));
  const setControls = ([base, ...stops]) => {
    panel.dataset.base = base;
    sliders.forEach((slider, k) => (slider.value = stops[k]));
  };

  const show = async () => {
    const key = wanted();
    const isLatest = () => `${key}` === `${wanted()}`;
    panel.ariaBusy = true;
    try {
      const frame = (await frames())[key];
      await Object.assign(new Image(), { src: frame.picture }).decode();
      if (!isLatest()) return;
      pictured = key;
      panel.querySelectorAll("img").forEach((image) => (image.src = frame.picture));
      panel.querySelector(".beneath").innerHTML = frame.words;
      panel.querySelector(".ledger div").innerHTML = frame.ledger;
      sliders.forEach((slider, k) => {
        slider.nextElementSibling.textContent = slider.ariaValueText = frame.values[k];
      });
    } catch {
      if (!isLatest()) return;
      loading = undefined;
      setControls(pictured);
      panel.querySelector(".lle-says").textContent = "That picture could not be loaded. Try again.";
    }
    panel.ariaBusy = false;
  };

  // Fetch the frames along the slider that the reader is about to move.
  sliders.forEach((slider, k) => {
    const preload = async () => {
      const all = await frames();
      for (let stop = 0; stop <= slider.max; stop++) {
        new Image().src = all[wanted().with(k + 1, stop)].picture;
      }
    };
    for (const approach of ["pointerenter", "focus"]) slider.addEventListener(approach, preload);
    slider.addEventListener("input", show);
  });
  for (const button of panel.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      setControls(JSON.parse(button.dataset.key));
      show();
    });
  }
}

// A handout has the folded proofs, and leaves the exercises to the reader.
addEventListener("beforeprint", () => {
  for (const fold of document.querySelectorAll(".text_cell details")) {
    fold.open ||= !["Hint", "Solution"].includes(fold.querySelector("summary").textContent);
  }
});
