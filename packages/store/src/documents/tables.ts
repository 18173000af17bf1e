export interface DocumentTables {
  documents: {
    kind: string;
    id: string;
    group_id: string | null;
    at: number;
    revision: number;
    user_id: string | null;
    body: string;
  };
  document_sources: { kind: string; id: string; feedback_id: string };
}
