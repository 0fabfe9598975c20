// The parts of the work that are too long for the address, by name, in the browser's database.

const MOST_CHARACTERS = 300e6;
const STORE = "parts";
let database = null;

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

async function openStore(mode) {
  if (!database) {
    const request = indexedDB.open("hmmviz");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("use", ["time", "size"]);
    database = finished(request);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

// The oldest make room, unless they are among the names in use.
export async function shelve(parts, inUse) {
  const store = await openStore("readwrite");
  for (const [name, text] of Object.entries(parts)) store.put({ text, time: Date.now(), size: text.length }, name);
  let total = 0;
  store.index("use").openKeyCursor(null, "prev").onsuccess = ({ target: { result: cursor } }) => {
    if (!cursor) return;
    const [, size] = cursor.key;
    total += size;
    if (total > MOST_CHARACTERS && !inUse.includes(cursor.primaryKey)) store.delete(cursor.primaryKey);
    cursor.continue();
  };
  await finished(store.transaction);
}

export async function fromShelf(name) {
  const store = await openStore("readonly");
  return (await finished(store.get(name)))?.text;
}
