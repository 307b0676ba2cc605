/** The S3 service did not do what was asked. `status` is null when it gave no answer. */
export class StorageError extends Error {
  override name = 'StorageError';
  readonly status: number | null;

  constructor(message: string, status: number | null, cause?: unknown) {
    super(message, { cause });
    this.status = status;
  }
}

const INSUFFICIENT_STORAGE = 507;

export const isStorageFull = (error: unknown): boolean =>
  error instanceof StorageError && error.status === INSUFFICIENT_STORAGE;

/** The service is away or overloaded, so the same call may succeed later. */
export const isStorageOutage = (error: unknown): boolean =>
  error instanceof StorageError &&
  !isStorageFull(error) &&
  (error.status === null || error.status === 429 || error.status >= 500);
