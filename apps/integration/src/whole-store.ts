import { type Store, WhetstoneError } from "@x/core";
import type { StoreTools } from "@x/store";

/** The ports cannot list cached answers or read one moment's state, so these belong to the database. */
export function wholeStore(store: Store & Partial<StoreTools>): StoreTools {
  function refuse(): never {
    throw new WhetstoneError("INVALID_ARGUMENT", "This store cannot be exported, imported into or verified.", {
      place: { field: "db" },
      hint: 'Pass a path, ":memory:", or a store from openStore.',
    });
  }
  return {
    exportTo: async (file, options) => store.exportTo?.(file, options) ?? refuse(),
    importFrom: async (file) => store.importFrom?.(file) ?? refuse(),
    verify: async () => store.verify?.() ?? refuse(),
    cacheSize: async () => store.cacheSize?.() ?? refuse(),
    clearCache: async () => store.clearCache?.() ?? refuse(),
  };
}
