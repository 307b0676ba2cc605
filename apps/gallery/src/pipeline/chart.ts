import { Component, computed, inject, input } from '@angular/core';
import { ServerStatus } from '../core/server-status.ts';
import { t } from '../i18n/index.ts';

const [WIDTH, HEIGHT] = [180, 48];
/** The least that the chart's height stands for, so that one consumer does not fill it. */
const MIN_SCALE = 10;
/** The least that its width stands for. A young history is stretched, so that a first burst can be made out. */
const MIN_SPAN_MS = 20_000;

/** One step's last minutes. A queue can be a hundred times its consumers, so it has a scale of its own. */
@Component({
  selector: 'rp-chart',
  template: `
    <svg role="img" preserveAspectRatio="none" [attr.viewBox]="box" [attr.aria-label]="drawing().label">
      <path class="waiting" [attr.d]="drawing().waiting" />
      <path class="running" [attr.d]="drawing().running" />
      <path class="consumers" [attr.d]="drawing().consumers" />
    </svg>
  `,
  styles: `
    svg {
      display: block;
      width: 100%;
      height: 3.5rem;
      overflow: visible;
      border-bottom: 1px solid var(--line);
    }
    .waiting {
      fill: var(--chart-waiting);
      opacity: 0.45;
    }
    .running {
      fill: var(--accent);
      opacity: 0.7;
    }
    .consumers {
      fill: none;
      stroke: var(--text);
      stroke-width: 1.25;
      vector-effect: non-scaling-stroke;
    }
  `,
})
export class Chart {
  readonly step = input.required<string>();
  private readonly history = inject(ServerStatus).history;
  protected readonly box = `0 0 ${WIDTH} ${HEIGHT}`;

  protected readonly drawing = computed(() => {
    const now = this.history().at(-1)?.at ?? 0;
    const span = Math.max(MIN_SPAN_MS, now - (this.history()[0]?.at ?? now));
    const points = this.history().flatMap(({ at, steps }) =>
      steps.filter(({ name }) => name === this.step()).map((step) => ({ ...step, x: WIDTH * (1 - (now - at) / span) })),
    );
    type Count = 'waiting' | 'running' | 'consumers';
    const peak = (count: Count): number => Math.max(0, ...points.map((point) => point[count]));
    const scale = Math.max(MIN_SCALE, peak('running'), peak('consumers'));
    const line = (count: Count, top: number): string => {
      const y = (point: (typeof points)[number]): number => HEIGHT * (1 - point[count] / top);
      return points.map((point, n) => (n ? `H${point.x}V${y(point)}` : `M${point.x} ${y(point)}`)).join('');
    };
    const area = (count: Count, top: number): string =>
      points[0] ? `${line(count, top)}V${HEIGHT}H${points[0].x}Z` : '';
    return {
      waiting: area('waiting', Math.max(scale, peak('waiting'))),
      running: area('running', scale),
      consumers: line('consumers', scale),
      label: t.pipeline.chart(peak('waiting'), peak('running'), peak('consumers')),
    };
  });
}
