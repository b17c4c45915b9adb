
// In a notebook, the kernel answers. It also sends Vega, once for each browser tab.
const PATIENCE = 4000;
const WAITING = "Waiting for the kernel, which you can interrupt. " +
  "If it has restarted, run this cell again.";
const LARGE_FILE = " Some servers refuse files of over 10 MB: use fz.read_image.";

function render({ model, el }) {
  const waiting = new Map();
  const receive = message => waiting.get(message.id)?.(message);
  model.on("msg:custom", receive);

  function send(request, buffers) {
    const id = String(Math.random());
    model.send({ id, ...request }, undefined, buffers);
    return new Promise(resolve => waiting.set(id, resolve)).finally(() => waiting.delete(id));
  }

  async function ask([label, ...values], say) {
    const file = values[0] instanceof File && values[0];
    const slow = setTimeout(say, PATIENCE, WAITING + (file ? LARGE_FILE : ""));
    try {
      const event = file ? [label, file.name] : [label, ...values];
      const { reply } = await send({ event }, file ? [await file.arrayBuffer()] : undefined);
      return JSON.parse(reply);
    } catch {
      return { problem: "The kernel has stopped or restarted. Run this cell again." };
    } finally {
      clearTimeout(slow);
    }
  }

  // The still stays until the kernel has answered.
  send({ event: [], needs_vega: !globalThis.fuzzysegVega }).then(async ({ reply, vega }) => {
    if (!globalThis.fuzzysegVega) {
      await import(URL.createObjectURL(new Blob([vega], { type: "text/javascript" })));
    }
    const root = element("div");
    el.append(root, element("style", {}, `.${model.get("name")} { display: none }`));
    new LiveFigure(root, ask).show(JSON.parse(reply));
  });
  return () => model.off("msg:custom", receive);
}

export default { render };
