
// This file loads the scripts that lib/site/remarks/data_files.cpp writes.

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
    }).then(convert));
  }
  return dataFiles.get(stem);
}

const loadNames = part => loadData(`names-${part}`);

async function loadFullName(fn) {
  if (fn.full === null) {
    const names = await loadNames(Math.floor(fn.id / PAGE.namesPerFile));
    Object.assign(fn, {full: shown(names[fn.id % PAGE.namesPerFile][0])});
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
