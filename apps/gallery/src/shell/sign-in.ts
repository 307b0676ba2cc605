import { Component, type ElementRef, afterNextRender, signal, viewChild } from '@angular/core';
import { connection, request, sendJson } from '../core/api.ts';
import { describeError } from '../i18n/describe-error.ts';
import { t } from '../i18n/index.ts';

@Component({
  selector: 'rp-sign-in',
  template: `
    <form (submit)="submit($event)">
      <img src="icon.svg" alt="" width="44" height="44" />
      <h1>Reelpipe</h1>
      <p class="muted">{{ t.signIn.text }}</p>
      <label for="password">{{ t.signIn.password }}</label>
      <input #password id="password" class="field" type="password" autocomplete="current-password" required />
      <button class="button primary">{{ t.signIn.title }}</button>
      <p class="danger" role="alert">{{ error() }}</p>
    </form>
  `,
  styles: `
    form {
      display: grid;
      gap: 0.375rem;
      max-width: 20rem;
      margin: 16vh auto 0;
    }
    h1,
    button {
      margin-top: 0.5rem;
    }
    label {
      margin-top: 1.25rem;
      font-weight: 500;
    }
  `,
})
export class SignIn {
  private readonly password = viewChild.required<ElementRef<HTMLInputElement>>('password');
  protected readonly error = signal('');
  protected readonly t = t;

  constructor() {
    afterNextRender(() => this.password().nativeElement.focus());
  }

  protected async submit(event: Event): Promise<void> {
    event.preventDefault();
    const field = this.password().nativeElement;
    this.error.set('');
    try {
      await request('session', sendJson('POST', { password: field.value }));
      connection.needsSignIn.set(false);
    } catch (error) {
      this.error.set(describeError(error));
      field.select();
    }
  }
}
