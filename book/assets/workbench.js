// Turns each exercise's starter cell into an editor, whose code runs in the page's Python.
addEventListener("DOMContentLoaded", () => {
  // A starter cell ends with the call of its checker. The reader edits what comes before.
  const STARTER = /^(.*your code here.*?)\s*\n(fz\.exercises\.(check_\w+)\((\w+)\))\s*$/s;
  const IMPORTS = "import numpy as np\n\nimport fuzzyseg_edu as fz\n" +
    "from fuzzyseg_edu.core import equations as eq\n";
  const LAYOUT = `
    <div class="workbench-editor"></div>
    <div class="workbench-buttons">
      <button type="button" name="run">Run</button>
      <button type="button" name="stop" disabled>Stop</button>
      <button type="button" name="reset">Reset</button>
      <button type="button" name="download">Download</button>
    </div>
    <p class="workbench-help">
      <code>np</code>, <code>fz</code> and <code>eq</code> are already imported.
      <span class="workbench-saved">Your code is saved in this browser.</span>
      <span class="workbench-keys">Ctrl+Enter runs it. Esc, then Tab, leaves the editor.</span>
    </p>
    <progress aria-label="Loading Python" hidden></progress>
    <div class="workbench-verdict" role="status"></div>
    <div class="workbench-pictures"></div>
    <div class="workbench-printed"></div>`;

  // Not the figures' Python, since Stop ends it.
  const python = new fuzzyseg.Python();
  const runInPython = (code, check, onProgress) =>
    python.call("fuzzyseg_edu.exercises.workbench", "run", [code, check], onProgress);

  // Strings among the children become text, never markup.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function createEditor(parent, label, run) {
    const editor = CodeMirror(parent, {
      mode: "python",
      theme: "workbench",
      indentUnit: 4,
      lineNumbers: true,
      lineWrapping: true,
      viewportMargin: Infinity,
      inputStyle: "contenteditable", // screen readers cannot read the default, a hidden textarea
      screenReaderLabel: label,
      extraKeys: {
        "Ctrl-Enter": run,
        "Cmd-Enter": run,
        "Shift-Enter": run,
        "Tab": "indentMore",
        "Shift-Tab": "indentLess",
        "Backspace": deleteIndent,
      },
    });
    const field = Object.assign(editor.getInputField(), { role: "textbox", ariaMultiLine: true });

    // The rest of a wrapped line starts deeper than the line, so that the indentation stays clear.
    editor.on("renderLine", (_, { text }, line) => {
      const depth = text.search(/\S|$/) + 2;
      line.style.cssText = `text-indent: -${depth}ch; padding-left: calc(${depth}ch + 4px)`;
    });

    // The theme gives every <pre> a tabindex. A tap would then focus a line, and not the editor.
    new MutationObserver(() => {
      field.querySelectorAll("[tabindex]").forEach(line => line.removeAttribute("tabindex"));
    }).observe(field, { subtree: true, attributeFilter: ["tabindex"] });

    // Tab indents only after a click or another key, so that it can also pass through the editor.
    let isEditing = false;
    editor.on("mousedown", () => (isEditing = true));
    editor.on("blur", () => (isEditing = false));
    editor.on("keydown", (_, event) => {
      if (!["Tab", "Shift"].includes(event.key)) isEditing = event.key != "Escape";
      event.codemirrorIgnore = event.key == "Tab" && !isEditing;
      event.stopPropagation(); // the site has shortcuts of its own, such as / for search
    });
    return editor;
  }

  function deleteIndent(editor) {
    const { line, ch } = editor.getCursor();
    const isIndent = /^( {4})+$/.test(editor.getLine(line).slice(0, ch));
    if (!isIndent || editor.somethingSelected()) return CodeMirror.Pass;
    editor.replaceRange("", { line, ch: ch - 4 }, { line, ch }, "+delete");
  }

  class Workbench {
    static running;

    constructor(cell, [, starter, check, checker, name]) {
      Object.assign(this, { starter: `${starter}\n`, check, name });
      this.root = element("div", { className: "workbench mathjax_ignore", innerHTML: LAYOUT });
      Object.assign(this.root, { role: "group", ariaLabel: `Exercise: ${name}` });
      cell.replaceWith(this.root);
      this.editor = createEditor(this.part("editor"), `Python code of ${name}`, () => this.run());
      this.keepSaved(`fuzzyseg.workbench.${checker}`);
      this.editor.on("change", () => this.markLine(null));
      for (const button of this.root.querySelectorAll("button")) {
        button.onclick = () => this[button.name]();
      }
    }

    part(name) {
      return this.root.querySelector(`.workbench-${name}, button[name=${name}]`);
    }

    keepSaved(key) {
      const withStorage = action => {
        try {
          return action();
        } catch { // storage is switched off, or full
          this.part("saved").textContent = "This browser cannot save your code: download it.";
        }
      };
      this.editor.setValue(withStorage(() => localStorage.getItem(key)) ?? this.starter);
      this.editor.clearHistory();
      this.editor.on("change", (editor, { origin }) => {
        if (origin != "setValue") withStorage(() => localStorage.setItem(key, editor.getValue()));
      });
      // Follow other tabs, so that an old one does not overwrite newer work.
      addEventListener("storage", event => {
        if (event.key == key && event.newValue != null) this.editor.setValue(event.newValue);
      });
    }

    // A word from a screen keyboard reaches the editor 80 ms after the tap on a button.
    async typedCode() {
      await new Promise(resolve => setTimeout(resolve, 120));
      return this.editor.getValue();
    }

    async run() {
      const code = await this.typedCode();
      if (Workbench.running == this) return;
      Workbench.running?.stop();
      Workbench.running = this;
      const progress = this.root.querySelector("progress");
      this.part("stop").disabled = false;
      this.show("Running…");
      try {
        // An empty run loads Python first, so that loading is not mistaken for an endless loop.
        await runInPython("", this.check, (share, text) => {
          Object.assign(progress, { hidden: false, value: share });
          if (this.part("verdict").textContent != text) this.show(text);
        });
        progress.hidden = true;
        this.show("Running… If it does not end, press Stop.");
        this.showReport(await runInPython(code, this.check), code);
      } catch (error) {
        const wasStopped = error.name == "AbortError";
        if (!wasStopped) this.stop(); // Python may be unusable, so the next run starts afresh
        this.show(error.message, wasStopped ? "" : "failed");
      }
      progress.hidden = true;
      if (document.activeElement == this.part("stop")) this.part("run").focus();
      this.part("stop").disabled = true;
      if (Workbench.running == this) Workbench.running = undefined;
    }

    stop() {
      python.stop();
    }

    reset() {
      if (this.editor.getValue() == this.starter) return;
      if (!confirm("Replace your code with the starting code?")) return;
      if (Workbench.running == this) this.stop();
      this.editor.replaceRange(this.starter, { line: 0, ch: 0 }, { line: Infinity });
      this.show("");
    }

    async download() {
      const code = (await this.typedCode()).trimEnd();
      const program = `${IMPORTS}\n\n${code}\n\n\nprint(${this.check})\n`;
      const href = `data:text/x-python;charset=utf-8,${encodeURIComponent(program)}`;
      element("a", { href, download: `${this.name}.py` }).click();
    }

    show(message, outcome = "") {
      this.part("verdict").textContent = message;
      this.part("verdict").dataset.outcome = outcome;
      this.part("pictures").replaceChildren();
      this.part("printed").replaceChildren();
      this.markLine(null);
    }

    showReport({ passed, message, line, printed, pictures }, code) {
      this.show(message, passed ? "passed" : "failed");
      if (line) {
        const source = element("code", {}, code.split("\n")[line - 1]?.trim() ?? "");
        this.part("verdict").append(element("div", {}, `Line ${line}: `, source));
        if (code == this.editor.getValue()) this.markLine(line);
      }
      const figure = (title, content) =>
        element("figure", {}, element("figcaption", {}, title), content);
      for (const [title, src] of Object.entries(pictures)) {
        const alt = `${title}, in the case that was checked last`;
        this.part("pictures").append(figure(title, element("img", { src, alt })));
      }
      if (printed) {
        this.part("printed").append(figure("Printed output", element("pre", {}, printed)));
      }
    }

    markLine(line) {
      if (this.marked) this.editor.removeLineClass(this.marked, "wrap", "workbench-error");
      this.marked = line && this.editor.addLineClass(line - 1, "wrap", "workbench-error");
    }
  }

  for (const code of document.querySelectorAll(".cell_input pre")) {
    const match = STARTER.exec(code.textContent);
    if (match) new Workbench(code.closest(".cell"), match);
  }
});
