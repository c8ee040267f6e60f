
// This file loads the scripts that lib/site/remarks/data_files.cpp writes.

function decodeBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = characters.charCodeAt(i);
  return bytes;
}

// In a large site, a file hands over its JSON compressed and in base64.
async function unpack(data) {
  if (typeof data !== "string") return data;
  const inflater = new DecompressionStream("deflate");
  const [writer, reader, decoder] = [inflater.writable.getWriter(), inflater.readable.getReader(), new TextDecoder()];
  const read = async () => {
    let text = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) text += decoder.decode(piece.value, {stream: true});
    return text;
  };
  const [text] = await Promise.all([read(), writer.write(decodeBase64(data)), writer.close()]);
  return JSON.parse(text);
}

const dataFiles = new Map();

// Returns a promise of the data in a file, after `convert`. Each file is loaded and converted once.
function loadData(stem, convert = data => data) {
  if (!dataFiles.has(stem)) {
    dataFiles.set(stem, new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `${PAGE.root}data/${stem}.js`;
      script.receive = resolve;
      // A file that has handed over its data has settled the promise by now.
      script.onload = script.onerror = () => {
        script.remove();
        reject(new Error(`data/${stem}.js is missing or damaged. Copy the whole site, or render it again.`));
      };
      document.head.append(script);
    }).then(unpack).then(convert));
  }
  return dataFiles.get(stem);
}

async function loadFullName(fn) {
  if (fn.full === null) {
    const names = await loadData(`names-${Math.floor(fn.id / PAGE.namesPerFile)}`);
    Object.assign(fn, {full: shown(names[fn.id % PAGE.namesPerFile])});
  }
  return fn.full;
}

const afterDrawing = job => requestAnimationFrame(() => setTimeout(job));

// Runs the first `countNow` jobs now, and the rest in short batches after the page has been drawn.
// The returned function runs all remaining jobs immediately.
function gradually(jobs, countNow) {
  let next = 0;
  while (next < Math.min(countNow, jobs.length)) jobs[next++]();
  const later = () => afterDrawing(() => {
    for (const deadline = performance.now() + 30; next < jobs.length && performance.now() < deadline;) jobs[next++]();
    if (next < jobs.length) later();
  });
  later();
  return () => {
    while (next < jobs.length) jobs[next++]();
  };
}
