import { EventEmitter } from 'node:events';
import { toError } from './errors.ts';

interface MessageEvent {
  step: string;
  messageId: string;
  message: unknown;
  attempt: number;
  durationMs: number;
}

/** A client emits `connected`, `disconnected` and `warning`. A runner emits them all. */
export interface PipelineEvents {
  connected: [];
  /** Also fires when an alarm blocks publishing, when the first attempt fails, and when the reason changes. */
  disconnected: [{ error: Error }];
  /** Something failed that the library works around: a hook, a listener, a channel. */
  warning: [{ error: Error }];
  completed: [MessageEvent];
  skipped: [MessageEvent];
  retrying: [MessageEvent & { error: Error; retryAt: Date }];
  postponed: [MessageEvent & { error: Error; retryAt: Date }];
  /** `continued` is true when the message went on to the next step instead of the error queue. */
  failed: [MessageEvent & { error: Error; continued: boolean }];
  rejected: [{ step: string; messageId: string; error: Error }];
  /** The worker that a message was pinned to is gone. */
  orphaned: [{ step: string; messageId: string; workerId: string; action: 'restart' | 'drop' }];
  scaled: [{ step: string; from: number; to: number }];
}

export type Listener<Name extends keyof PipelineEvents> = (...event: PipelineEvents[Name]) => unknown;

/** An emitter whose listeners cannot disturb a message: what they throw or reject with becomes a warning. */
export class Events {
  readonly emitter = new EventEmitter();

  emit<Name extends keyof PipelineEvents>(name: Name, ...event: PipelineEvents[Name]): void {
    for (const listener of this.emitter.rawListeners(name) as Listener<Name>[]) {
      const report = (error: unknown): void => {
        if (name !== 'warning') this.warn(error);
      };
      try {
        const result = listener(...event);
        if (result instanceof Promise) result.catch(report);
      } catch (error) {
        report(error);
      }
    }
  }

  readonly warn = (error: unknown): void => this.emit('warning', { error: toError(error) });
}
