import { isLive, RECORD_FORMAT, storedSize, type Versioned } from './record.ts';
import { searchTextOf } from './search.ts';

/** Fields that exist only to be indexed. Each follows from the record. */
interface Derived {
  _id: string;
  format: number;
  playlists: string[];
  searchText: string | null;
  sizeBytes: number;
  /** Set by every write, and cleared once the gallery cache is known to hold that version. */
  uncached?: true;
}

export type DownloadDocument = Versioned & Derived;

export const toDocument = (record: Versioned): DownloadDocument => ({
  ...record,
  _id: record.id,
  format: RECORD_FORMAT,
  playlists: isLive(record) ? Object.keys(record.places) : [],
  searchText: isLive(record) ? searchTextOf(record) : null,
  sizeBytes: isLive(record) ? storedSize(record.files) : 0,
  uncached: true,
});

/** Reads a document back as its record. */
export const AS_RECORD = { projection: { _id: 0, format: 0, playlists: 0, searchText: 0, sizeBytes: 0, uncached: 0 } };
