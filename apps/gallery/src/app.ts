import { Component } from '@angular/core';

@Component({ selector: 'rp-app', template: '<h1>{{ name }}</h1>' })
export class App {
  protected readonly name = 'Reelpipe';
}
