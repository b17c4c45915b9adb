// Python for the page. It runs in a worker, so the page stays responsive and can stop it.
window.fuzzyseg ??= {};

fuzzyseg.Python = class {
  static script = new URL("python-worker.js", document.currentScript.src);
  #worker;
  #calls = new Map();
  #count = 0;

  // Call a function of the library with JSON values. The first call loads Python.
  call(module, name, args, onProgress = () => {}) {
    if (location.protocol == "file:") {
      return Promise.reject(new Error(
        "Python cannot start in a page that is opened as a file. " +
        "Serve the book with “make serve”, or use this chapter's notebook."));
    }
    this.#worker ??= this.#start();
    const id = this.#count++;
    this.#worker.postMessage({ id, module, name, args });
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject, onProgress }));
  }

  stop(reason = new DOMException("Stopped.", "AbortError")) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#calls.forEach(call => call.reject(reason));
    this.#calls.clear();
  }

  #start() {
    const worker = new Worker(fuzzyseg.Python.script, { type: "module" });
    const fail = () => this.stop(new Error(
      "Python could not be loaded. Check your connection and try again, " +
      "or use this chapter's notebook."));
    worker.onerror = fail;
    worker.onmessage = ({ data }) => {
      if (data.failed) return fail();
      if (data.progress) return this.#calls.forEach(call => call.onProgress(...data.progress));
      const call = this.#calls.get(data.id);
      this.#calls.delete(data.id);
      if (data.error) call?.reject(new Error(data.error));
      else call?.resolve(JSON.parse(data.answer));
    };
    return worker;
  }
};
