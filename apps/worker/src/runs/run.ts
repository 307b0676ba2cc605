import type { Job } from '@reelpipe/contracts';
import type { Data, DownloadRecord } from '@reelpipe/data';
import { isCurrent } from '../library/transitions.ts';

/** The download was cancelled, deleted, finished or begun anew, so this run has nothing more to do. */
export class Superseded extends Error {
  override name = 'Superseded';
}

/** One attempt at one step of a run. Its reads and writes throw Superseded once the record is another's. */
export class Run {
  readonly job: Job;
  readonly attempt: number;
  /** Aborts when the run is superseded, or when the pipeline takes the message back. */
  readonly signal: AbortSignal;
  record: DownloadRecord;
  readonly #data: Data;

  constructor(data: Data, fields: Pick<Run, 'job' | 'attempt' | 'signal' | 'record'>) {
    this.#data = data;
    this.job = fields.job;
    this.attempt = fields.attempt;
    this.signal = fields.signal;
    this.record = fields.record;
  }

  async write(patch: Partial<DownloadRecord>): Promise<void> {
    const { before, after } = await this.#data.downloads.change(this.job.id, (record) =>
      isCurrent(record, this.job) ? { ...record, ...patch } : undefined,
    );
    if (before === after || after?.state === 'deleted' || !after) throw new Superseded();
    this.record = after;
  }

  async refresh(): Promise<DownloadRecord> {
    const record = await this.#data.downloads.find(this.job.id);
    if (!isCurrent(record, this.job)) throw new Superseded();
    return record;
  }
}
