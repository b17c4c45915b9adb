// Live figures on the site. Each plays its recorded run until the reader steers it with Python.
(() => {
  const LONGEST_SIDE = 512; // of a reader's picture; a figure shows no more
  const MODULE = "fuzzyseg_edu.widgets.live.site";
  const FIGURES = new URL("figures/", document.currentScript.src);
  const python = new fuzzyseg.Python();
  const INVITATION = location.protocol == "file:"
    ? "Play shows a recorded run. The other controls need Python, which cannot start from a file."
    : "Play shows a recorded run. Touch any control to load Python (19 MB, once), and steer it.";
  const LOST_BITS = "The browser keeps only 8 of this file's 16 bits. A notebook keeps them all.";

  async function recordedViews(root) {
    const bytes = Uint8Array.from(atob(root.querySelector(".fz-run").text), c => c.charCodeAt());
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const { views, parts } = await new Response(stream).json();
    for (const panel of views.flatMap(view => view.rows.flat())) {
      panel.data = panel.data.map(at => parts[at]);
      panel.specification = parts[panel.specification];
    }
    return views;
  }

  async function pickled(file) {
    const response = await fetch(new URL(file, FIGURES)).catch(() => ({ ok: false }));
    if (!response.ok) throw new Error("This figure could not be loaded. Try reloading the page.");
    return response.text();
  }

  // The page has no image decoder of its own, so the browser reads the file.
  async function decoded(file) {
    const bitmap = await createImageBitmap(file).catch(() => {
      throw new Error(`This browser cannot read ${file.name}. Use PNG or JPEG, or a notebook.`);
    });
    const stride = Math.ceil(Math.max(bitmap.width, bitmap.height) / LONGEST_SIDE);
    const [width, height] = [bitmap.width, bitmap.height].map(side => Math.ceil(side / stride));
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas.imageSmoothingEnabled = false; // averaging would invent values, and remove noise
    canvas.drawImage(bitmap, 0, 0, width, height);
    const { data } = canvas.getImageData(0, 0, width, height);
    return [file.name, width, btoa(Array.from(data, byte => String.fromCharCode(byte)).join(""))];
  }

  async function is16BitPng(file) {
    const header = await file.slice(0, 25).arrayBuffer().then(bytes => new Uint8Array(bytes));
    return String.fromCharCode(...header.slice(1, 4)) == "PNG" && header[24] == 16;
  }

  async function mount(root, key) {
    const { file } = root.querySelector(".fz-pickle").dataset;
    const views = await recordedViews(root);
    let moment = 0;
    let isSteered = false;
    let isWoken = false;

    async function ask([label, ...values], say) {
      const call = (name, ...args) => python.call(MODULE, name, args, (share, text) => say(text, share));
      const wake = () => call("kernel_will_listen"); // any call loads Python
      if (label == "Play" && !isSteered) {
        if (!isWoken) wake().then(() => say(""), error => say(error.message));
        isWoken = true;
        return { view: views[(moment = (moment + 1) % views.length)] };
      }
      if (!isSteered) {
        try {
          await wake();
          await call("unpack", key, await pickled(file), moment);
        } catch (error) {
          return { view: views[moment], problem: `${error.message} Play still shows the recorded run.` };
        }
        isSteered = true;
        root.classList.remove("fz-asleep");
      }
      if (!(values[0] instanceof File)) return call("respond", key, label, ...values);
      const reply = await call("respond_to_picture", key, label, ...await decoded(values[0]));
      if (await is16BitPng(values[0])) reply.problem += ` ${LOST_BITS}`;
      return reply;
    }

    root.classList.add("fz-asleep");
    const figure = new LiveFigure(root, ask);
    figure.say(INVITATION);
    await figure.show({ view: views[0] });
  }

  fuzzyseg.figuresDrawn = new Promise(resolve => addEventListener("DOMContentLoaded", resolve))
    .then(() => Promise.all([...document.querySelectorAll(".fz-live")].map(mount)));
})();
