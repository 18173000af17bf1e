export type { Added } from "./add.js";
export { checkTable, type DatasetCheck } from "./check.js";
export type { DatasetColumns } from "./columns.js";
export { createDatasets, type DatasetInfo, type Datasets, type StoredDataset } from "./create-datasets.js";
