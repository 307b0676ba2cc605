import { Component, computed, effect, input, signal } from '@angular/core';
import type { Download } from '@reelpipe/contracts';
import { UNFINISHED_STATES } from '@reelpipe/contracts/states';
import { explainFailure } from '../i18n/describe-error.ts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { entriesSummary, paceSummary } from './summaries.ts';

const STAGES: readonly string[] = UNFINISHED_STATES.filter((state) => state !== 'queued');

/** Where an unfinished download stands: a segment for each stage, and the pace of the present one. */
@Component({
  selector: 'rp-progress',
  host: { class: 'figures', '[class.waiting]': 'download().waiting' },
  template: `
    <p>
      <strong class="one-line">{{ label() }}</strong>
      @if (percent() !== null) {
        <span>{{ percent() }}%</span>
      }
    </p>
    <div role="progressbar" [attr.aria-label]="label()" [attr.aria-valuenow]="percent()">
      @for (fill of segments(); track $index) {
        <span [class.unknown]="fill === null"><span [style.scale]="(fill ?? 1) + ' 1'"></span></span>
      }
    </div>
    @if (detail(); as text) {
      <p class="muted">
        <span class="one-line">{{ text }}</span>
      </p>
    }
  `,
  styles: `
    :host {
      display: grid;
      gap: 0.3125rem;
      padding: 0.5rem 0.625rem;
      border-radius: var(--radius-small);
      background: var(--surface);
      font-size: 0.75rem;
      line-height: 1rem;
      --fill: var(--accent);
    }
    :host(.waiting) {
      --fill: var(--chart-waiting);
    }
    p,
    div {
      display: flex;
      justify-content: space-between;
      gap: 0.1875rem;
      min-width: 0;
    }
    strong {
      font-weight: 600;
    }
    div span {
      display: block;
      flex: 1;
      height: 0.25rem;
      overflow: hidden;
      border-radius: 0.125rem;
      background: var(--line);
    }
    div > :nth-child(2) {
      flex: 4;
    }
    div > :nth-child(3) {
      flex: 2;
    }
    div span span {
      background: var(--fill);
      transform-origin: left;
      transition: scale 1s linear;
    }
    div .unknown span {
      opacity: 0.45;
      transition: none;
      animation: pulse 0.9s infinite alternate;
    }
    @keyframes pulse {
      to {
        opacity: 0.15;
      }
    }
  `,
})
export class ProgressPanel {
  readonly download = input.required<Download>();
  private readonly now = signal(Date.now());
  private readonly until = computed(() => this.download().waiting?.until);

  protected readonly percent = computed(() => {
    const { entries, progress, waiting } = this.download();
    if (entries?.total)
      return Math.floor((100 * (entries.finished + entries.failed + entries.cancelled)) / entries.total);
    return waiting || progress?.percent == null ? null : Math.floor(progress.percent);
  });

  protected readonly label = computed(() => {
    const { state, waiting } = this.download();
    if (!waiting) return t.states[state];
    if (!waiting.until || waiting.reason === 'site_busy' || waiting.reason === 'disk_low')
      return t.waiting[waiting.reason];
    const seconds = (Date.parse(waiting.until) - this.now()) / 1000;
    return `${t.waiting.retry} ${seconds > 0 ? t.card.inTime(format.wait(seconds)) : t.card.now}`;
  });

  protected readonly detail = computed(() => {
    const { entries, progress, waiting } = this.download();
    if (waiting)
      return waiting.reason === 'site_cooling'
        ? t.waiting.site_cooling
        : waiting.cause && explainFailure(waiting.cause)[0];
    return entries?.total ? entriesSummary(entries) : progress && paceSummary(progress);
  });

  /** How full each segment is, from 0 to 1, or null for a stage that reports no percentage. */
  protected readonly segments = computed(() => {
    const { state, entries } = this.download();
    const percent = this.percent();
    const fill = percent === null ? null : percent / 100;
    if (entries?.total) return [fill];
    const present = STAGES.indexOf(state);
    return STAGES.map((_, stage) => (stage === present ? fill : Number(stage < present)));
  });

  constructor() {
    effect((onCleanup) => {
      if (!this.until()) return;
      this.now.set(Date.now());
      const timer = setInterval(() => this.now.set(Date.now()), 1000);
      onCleanup(() => clearInterval(timer));
    });
  }
}
