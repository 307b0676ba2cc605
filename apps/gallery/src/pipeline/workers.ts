import { Component, input } from '@angular/core';
import type { Status } from '@reelpipe/contracts';
import { format } from '../i18n/format.ts';
import { t } from '../i18n/index.ts';
import { stepWords } from './step-words.ts';

@Component({
  selector: 'rp-workers',
  template: `
    @if (status().workers.length) {
      <table class="figures">
        <thead class="muted small">
          <tr>
            <th>{{ t.pipeline.worker }}</th>
            <th>{{ t.pipeline.workerSteps }}</th>
            <th>{{ t.pipeline.freeDisk }}</th>
            <th>yt-dlp</th>
          </tr>
        </thead>
        <tbody>
          @for (worker of status().workers; track worker.id) {
            <tr>
              <th scope="row" class="prose">{{ worker.id }}</th>
              <td>{{ stepNames(worker.steps) }}</td>
              <td>{{ worker.freeBytes === null ? '–' : format.bytes(worker.freeBytes) }}</td>
              <td>{{ worker.ytdlpVersion ?? '–' }}</td>
            </tr>
          }
        </tbody>
      </table>
    } @else {
      <p class="muted">{{ t.pipeline.noWorkers }}</p>
    }
  `,
  styles: `
    table {
      width: 100%;
      border-collapse: collapse;
    }
    th,
    td {
      padding: 0.5rem 0.5rem 0.5rem 0;
      text-align: start;
    }
    th {
      font-weight: 500;
    }
    tbody tr {
      border-top: 1px solid var(--line);
    }
  `,
})
export class Workers {
  readonly status = input.required<Status>();
  protected readonly format = format;
  protected readonly t = t;

  protected stepNames(steps: string[]): string {
    if (this.status().steps.every(({ name }) => steps.includes(name))) return t.pipeline.allSteps;
    return steps.map((step) => stepWords(step).name).join(', ');
  }
}
