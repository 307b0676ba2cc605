import { bootstrapApplication } from '@angular/platform-browser';
import { App } from './app.ts';
import { t } from './i18n/index.ts';

document.documentElement.lang = t.language;
history.scrollRestoration = 'manual';
await bootstrapApplication(App);
