// Loads Pyodide, NumPy and the library from this site, and answers the calls of python.js.
const FOLDER = new URL("vendor/pyodide/", import.meta.url).href;
const DISPATCHER = `
import importlib, json

def call(module, name, arguments):
    function = getattr(importlib.import_module(module), name)
    return json.dumps(function(*json.loads(arguments)))

call
`;

// Pyodide reports no progress, so count the bytes of whatever it fetches.
function reportDownloads(total) {
  const plainFetch = fetch;
  let received = 0;
  async function count(reader) {
    for (let part; !(part = await reader.read()).done; ) {
      const share = Math.min((received += part.value.length) / total, 1);
      postMessage({ progress: [0.9 * share, share < 1 ? "Loading Python…" : "Starting Python…"] });
    }
  }
  self.fetch = async (...request) => {
    const response = await plainFetch(...request).catch(fail);
    if (!response.ok) fail(response.url);
    count(response.clone().body.getReader()).catch(fail);
    return response;
  };
}

// Pyodide itself waits for ever after some failed downloads.
function fail(cause) {
  postMessage({ failed: true });
  throw cause;
}

async function load() {
  postMessage({ progress: [0, "Loading Python…"] });
  const fresh = { cache: "no-cache" }; // the library must be the one that built this page
  const { bytes, archives } = await (await fetch(`${FOLDER}contents.json`, fresh)).json();
  reportDownloads(bytes);
  const { loadPyodide } = await import(`${FOLDER}pyodide.mjs`);
  const download = async name => (await fetch(FOLDER + name, fresh)).arrayBuffer();
  const [python, ...files] = await Promise.all([loadPyodide(), ...archives.map(download)]);
  for (const file of files) python.unpackArchive(file, "zip", { extractDir: python.sitePackages });
  python.runPython("import numpy");
  return python.runPython(DISPATCHER);
}

const loaded = load().catch(fail);

onmessage = async ({ data: { id, module, name, args } }) => {
  const call = await loaded;
  try {
    postMessage({ id, answer: call(module, name, JSON.stringify(args)) });
  } catch (error) {
    console.error(error);
    postMessage({ id, error: `Python failed: ${error.message.trim().split("\n").pop()}` });
  }
};
