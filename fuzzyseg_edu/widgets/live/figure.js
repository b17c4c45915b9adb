// Draws the views that a Python figure describes, and reports what the reader does to them.
// An event is a control's label, followed by its values. No figure's mathematics is here.
const PLAY_INTERVAL = 650, SLOW_REPLY = 800; // milliseconds
const KEY_PIXELS = 4;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const VEGA_OPTIONS = {
  mode: "vega", renderer: "svg", actions: false, defaultStyle: false, hover: false, tooltip: false,
};
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

// Make a parent's children match some items. Those that stay are kept, and with them the focus.
function reconcile(parent, items, keyOf, make) {
  const old = new Map([...parent.children].map(node => [node.key, node]));
  const nodes = items.map((item, at) => {
    const key = keyOf(item, at);
    return old.get(key) ?? Object.assign(make(item), { key });
  });
  for (const node of old.values()) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, at) => {
    if (parent.children[at] != node) parent.insertBefore(node, parent.children[at]);
  });
  return Promise.all(nodes.map((node, at) => node.update(items[at])));
}

const labelled = (label, ...inputs) => element("label", {}, element("span", {}, label), ...inputs);

// Each makes a control, whose `update` shows a value. `send` takes the reader's new one.
const CONTROLS = {
  button: ({ label }, send) => [element("button", { type: "button", onclick: () => send() }, label)],

  upload({ label }, send) {
    const input = element("input", { type: "file", hidden: "", "aria-label": label });
    input.onchange = () => (input.files[0] && send(input.files[0]), (input.value = ""));
    const button = element("button", { type: "button", onclick: () => input.click() }, label);
    return [element("span", {}, button, input)];
  },

  switch({ label }, send) {
    const input = element("input", { type: "checkbox", onchange: () => send(input.checked) });
    return [element("label", {}, input, label), ({ value }) => (input.checked = value)];
  },

  text({ label }, send) {
    const input = element("input", { type: "text", onchange: () => send(input.value) });
    const update = ({ value }) => Object.assign(input, { value, size: Math.max(value.length, 4) });
    return [labelled(label, input), update];
  },

  choice({ label, options }, send) {
    if (options.length > 6) {
      const menu = element("select", { "aria-label": label }, ...options.map(text => new Option(text)));
      menu.onchange = () => send(menu.selectedIndex);
      return [labelled(label, menu), ({ value }) => (menu.selectedIndex = value)];
    }
    const buttons = options.map((text, at) =>
      element("button", { type: "button", onclick: () => send(at) }, text));
    const attributes = { role: "group", class: "fz-choice", "aria-label": label };
    return [
      element("span", attributes, element("span", {}, label), ...buttons),
      ({ value }) => buttons.forEach((button, at) => button.setAttribute("aria-pressed", at == value)),
    ];
  },

  steps({ label, options }, send) {
    const range = element("input", { type: "range", max: options.length - 1, "aria-label": label });
    const longest = Math.max(...options.map(text => text.length));
    const name = element("span", { style: `min-width: ${longest}ch` });
    range.oninput = () => send(range.valueAsNumber);
    return [labelled(label, range, name), ({ value }) => {
      range.value = value;
      range.setAttribute("aria-valuetext", (name.textContent = options[value] ?? ""));
    }];
  },

  slider({ label, log }, send) {
    const toPlace = log ? Math.log10 : Number;
    const toValue = log ? place => +(10 ** place).toPrecision(2) : Number;
    const range = element("input", { type: "range", "aria-label": label });
    const field = element("input", { type: "number", "aria-label": `${label}, as a number` });
    range.oninput = () => send((field.value = toValue(range.valueAsNumber)));
    field.onchange = () => {
      if (field.value) send(field.valueAsNumber);
      else field.value = field.defaultValue;
    };
    return [labelled(label, range, field), ({ low, high, step, value }) => {
      const [min, max] = [toPlace(low), toPlace(high)];
      const place = toPlace(Math.max(value, low));
      Object.assign(range, { min, max, step: step || (max - min) / 100, value: place });
      const rounded = Number.isInteger(value) ? value : +value.toPrecision(5);
      const shown = rounded && Math.abs(rounded) < 1e-3 ? rounded.toExponential() : rounded;
      Object.assign(field, { step: step || "any", value: shown, defaultValue: shown });
      range.setAttribute("aria-valuetext", shown);
    }];
  },
};

// One chart. Vega draws it, and invisible buttons over its handles take touches and keys.
class Panel {
  constructor(send) {
    this.send = send;
    this.title = element("div", { class: "fz-title" });
    this.handles = element("div");
    this.plot = element("div", { class: "fz-plot" }, element("div"), this.handles);
    this.legend = element("div", { class: "fz-legend" });
    this.node = element("div", { class: "fz-panel" }, this.title, this.plot, this.legend);
    this.node.update = panel => this.update(panel);
    this.listenForPicks();
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(this.plot);
  }

  async update(panel) {
    this.node.style.cssText = `flex: ${panel.width} 1 ${panel.width}px; max-width: ${panel.widest}px`;
    const specification = JSON.stringify(panel.specification);
    const isNew = specification != this.specification;
    const texts = panel.data.map(layer => JSON.stringify(layer));
    const changes = await Promise.all(panel.data.map((layer, at) =>
      (isNew || texts[at] != this.texts[at]) && this.decoded(layer)));
    if (isNew) { // drawn aside, and then swapped in, so that no empty frame shows
      const drawing = element("div", { "aria-hidden": true });
      const { view } = await fuzzysegVega(drawing, JSON.parse(specification), VEGA_OPTIONS);
      this.view?.finalize();
      Object.assign(this, { view, drawing });
    }
    Object.assign(this, { panel, specification, texts });
    this.title.textContent = panel.title;
    this.legend.replaceChildren(...Object.entries(panel.legend).map(([name, { color, shape }]) =>
      element("span", {}, element("b", { class: `fz-${shape}`, style: `color: ${color}` }), name)));
    const { target } = panel;
    const keys = target?.mode == "paint" ? "arrow keys and Enter" : "arrow keys";
    Object.assign(this.plot, {
      role: target ? "application" : panel.handles.length ? "group" : "img",
      ariaLabel: target ? `${target.label}: use the ${keys}` : panel.title,
    });
    this.plot.dataset.mode = target?.mode ?? "";
    target ? (this.plot.tabIndex = 0) : this.plot.removeAttribute("tabindex");
    changes.forEach((layer, at) => layer && this.view.data(`layer${at}`, [layer]));
    await this.fit();
  }

  // Vega would load a picture after drawing the frame, which flickers.
  async decoded(layer) {
    if (!layer.url) return { ...layer };
    const image = Object.assign(new Image(), { src: layer.url, url: layer.url });
    await new Promise(resolve => (image.onload = image.onerror = resolve));
    return { ...layer, image };
  }

  async fit() {
    const isHidden = this.drawing?.isConnected && !this.plot.clientWidth;
    if (!this.view || isHidden) return;
    const { left, right } = this.view.padding();
    const width = Math.max(this.plot.clientWidth - left - right, 20);
    const height = Math.round(this.panel.aspect ? width * this.panel.aspect : this.panel.height);
    await this.view.width(width).height(height).runAsync();
    if (this.plot.firstChild != this.drawing) this.plot.firstChild.replaceWith(this.drawing);
    await reconcile(this.handles, this.panel.handles, handle => handle.label, () => this.makeHandle());
  }

  // Between the axes' units and pixels from the plot's corner.
  toPixels({ x, y }) {
    const { left, top } = this.view.padding();
    return [left + this.view.scale("x")(x), top + this.view.scale("y")(y)];
  }

  toPlace([across, down]) {
    const { left, top } = this.view.padding();
    return {
      x: this.view.scale("x").invert(clamp(across - left, 0, this.view.width())),
      y: this.view.scale("y").invert(clamp(down - top, 0, this.view.height())),
    };
  }

  under(pointer) {
    const box = this.plot.getBoundingClientRect();
    const zoom = box.width / this.plot.offsetWidth; // slides are scaled to the screen
    return this.toPlace([(pointer.clientX - box.left) / zoom, (pointer.clientY - box.top) / zoom]);
  }

  // Where an arrow key moves a point to, or nothing for another key. Shift goes five times as far.
  stepped(point, key) {
    if (!ARROWS[key.key]) return;
    key.preventDefault();
    const from = this.toPixels(point);
    const to = this.toPixels({ x: point.x + point.step, y: point.y + point.step });
    const length = axis => (Math.abs(to[axis] - from[axis]) || KEY_PIXELS) * (key.shiftKey ? 5 : 1);
    return this.toPlace(from.map((start, axis) => start + ARROWS[key.key][axis] * length(axis)));
  }

  report(point, place, isSkippable = true) {
    if (place) this.send([point.label, place.x, place.y], isSkippable);
    Object.assign(point, place); // the next key goes on from here, even before Python has answered
  }

  makeHandle() {
    let handle;
    const node = element("div", { class: "fz-handle", role: "slider", tabindex: 0 });
    node.onpointerdown = pointer => {
      node.setPointerCapture(pointer.pointerId);
      this.send([""], true); // wakes Python
    };
    node.onpointermove = pointer =>
      node.hasPointerCapture(pointer.pointerId) && this.report(handle, this.under(pointer));
    node.onkeydown = key => this.report(handle, this.stepped(handle, key));
    node.update = described => {
      handle = { ...described };
      const [left, top] = this.toPixels(handle);
      Object.assign(node.style, { left: `${left}px`, top: `${top}px` });
      Object.assign(node, { ariaLabel: handle.label, ariaValueNow: handle.x });
      node.ariaValueText = [handle.x, handle.y].map(value => +value.toPrecision(4)).join(", ");
    };
    return node;
  }

  listenForPicks() {
    const pick = (event, modes, place, isSkippable) => {
      const target = this.panel.target;
      if (!modes.includes(target?.mode) || event.target.closest(".fz-handle")) return;
      this.report({ ...target }, place(target), isSkippable ?? target.mode != "paint");
    };
    const under = pointer => () => this.under(pointer);
    this.plot.onclick = pointer => pick(pointer, ["click", "hover"], under(pointer));
    this.plot.onpointerdown = pointer => pick(pointer, ["paint"], under(pointer));
    this.plot.onpointermove = pointer => {
      if (pointer.buttons) pick(pointer, ["paint"], under(pointer));
      else if (!this.plot.closest(".fz-asleep")) pick(pointer, ["hover"], under(pointer));
    };
    this.plot.onkeydown = key => {
      const { target } = this.panel;
      if (!target || key.target != this.plot) return;
      if (target.mode != "paint") return this.report(target, this.stepped(target, key));
      // Here the arrow keys only move a cursor.
      this.cursor = { ...target, ...this.cursor, ...this.stepped(this.cursor ?? target, key) };
      const [left, top] = this.toPixels(this.cursor);
      this.plot.style.cssText = `--fz-cursor-left: ${left}px; --fz-cursor-top: ${top}px`;
      if (key.key == "Enter") this.report(target, this.cursor, false);
    };
  }
}

class LiveFigure {
  #queue = [];
  #isBusy = false;
  #player;

  // `ask(event, say)` resolves to Python's reply, and may call `say(text, share)` while it waits.
  constructor(root, ask) {
    Object.assign(this, { root, ask });
    root.figure = this;
    this.play = element("button", { type: "button", class: "fz-play" }, "Play");
    this.play.onclick = () => (this.#player ? this.pause() : this.startPlaying());
    this.controls = element("span", { style: "display: contents" });
    this.rows = element("div", { class: "fz-rows" });
    this.caption = element("div", { class: "fz-caption", "aria-live": "polite" });
    this.table = element("div", { class: "fz-numbers", tabindex: 0, role: "group" });
    this.table.ariaLabel = "Numbers";
    this.download = element("a", { class: "fz-download" });
    this.status = element("div", { class: "fz-status", role: "status" });
    const bar = element("div", { class: "fz-controls" }, this.play, this.controls);
    root.replaceChildren(bar, this.status, this.rows, this.caption, this.download, this.table);
    root.classList.add("fz-figure", "tex2jax_ignore", "mathjax_ignore");
    root.role = "group";
    root.onkeydown = key => {
      // In Jupyter a letter is a command, such as x to cut the cell, and an arrow leaves the cell.
      const isOurs = ARROWS[key.key] || key.key.length == 1 || (key.key == "Enter" && !key.shiftKey);
      if (isOurs && !key.ctrlKey && !key.metaKey) key.stopPropagation();
      if (key.key != "Enter" || !key.target.matches("[type=text], [type=number]")) return;
      key.target.blur(); // this sends the value, which Enter alone does not do in JupyterLab
      key.target.focus();
    };
    const uploader = () => this.view.controls.find(control => control.kind == "upload");
    root.ondragover = drag => uploader() && drag.preventDefault();
    root.ondrop = drop => {
      if (!uploader() || !drop.dataTransfer.files.length) return;
      drop.preventDefault();
      this.send([uploader().label, drop.dataTransfer.files[0]]);
    };
  }

  say = (text, share) => {
    const bar = share === undefined ? [] : [element("progress", { value: share, "aria-label": text })];
    this.status.replaceChildren(text, ...bar);
  };

  startPlaying() {
    const next = () => this.#isBusy || this.#enqueue(["Play"]);
    this.#player = setInterval(next, PLAY_INTERVAL);
    this.play.textContent = "Pause";
    next();
  }

  pause() {
    this.#player = clearInterval(this.#player);
    this.play.textContent = "Play";
  }

  // Of a drag's many events only the newest need wait, so the figure never falls behind.
  send = (event, isSkippable = false) => {
    if (isSkippable && this.#queue.at(-1)?.[0] === event[0]) this.#queue.pop();
    this.pause();
    this.#enqueue(event);
  };

  async #enqueue(event) {
    this.#queue.push(event);
    if (this.#isBusy) return;
    this.root.ariaBusy = this.#isBusy = true;
    while (this.#queue.length) {
      const slow = setTimeout(() => this.root.classList.add("fz-slow"), SLOW_REPLY);
      const reply = await this.ask(this.#queue.shift(), this.say)
        .catch(error => ({ problem: error.message }));
      clearTimeout(slow);
      this.root.classList.remove("fz-slow");
      if (reply.view?.finished ?? true) this.pause();
      await this.show(reply);
    }
    this.root.ariaBusy = this.#isBusy = false;
  }

  async show({ view, problem }) {
    if (problem !== undefined) this.say(problem && element("strong", {}, problem));
    if (!view) return;
    this.view = view;
    this.root.ariaLabel = view.title;
    const identity = ({ kind, label, options }) => JSON.stringify([kind, label, options]);
    reconcile(this.controls, view.controls, identity, control => this.#makeControl(control));
    const makeRow = () => {
      const row = element("div", { class: "fz-row" });
      row.update = panels => reconcile(row, panels, (_, at) => at, () => new Panel(this.send).node);
      return row;
    };
    await reconcile(this.rows, view.rows, (_, at) => at, makeRow);
    this.caption.textContent = view.caption;
    const lines = view.table.map((cells, at) =>
      element("tr", {}, ...cells.map((cell, column) => element(at && column ? "td" : "th", {}, cell))));
    this.table.replaceChildren(element("table", {}, ...lines));
    this.table.hidden = !lines.length;
    const [download, href] = view.download ?? ["", ""];
    Object.assign(this.download, { download, href, hidden: !href, textContent: `Download ${download}` });
  }

  #makeControl(control) {
    const { kind, label } = control;
    const isSkippable = kind == "slider" || kind == "steps";
    const send = (...values) => this.send([label, ...values], isSkippable);
    const [node, update] = CONTROLS[kind](control, send);
    // A reply must not pull a control back while the reader is still moving it.
    node.update = described => this.#queue.some(event => event[0] == label) || update?.(described);
    return node;
  }
}
