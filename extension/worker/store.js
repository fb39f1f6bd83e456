// What outlives the worker. A host can run code in the content scripts' world, which reaches chrome.storage.local
// but not the extension's own IndexedDB.

const STORE = "values";

const opening = indexedDB.open("espai");
opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
const database = resultOf(opening);

/**
 * @param {string} key
 * @returns {Promise<unknown>}
 */
export async function load(key) {
  return resultOf((await database).transaction(STORE).objectStore(STORE).get(key));
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export async function save(key, value) {
  const transaction = (await database).transaction(STORE, "readwrite", { durability: "strict" });
  transaction.objectStore(STORE).put(value, key);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
