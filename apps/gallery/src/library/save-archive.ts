/** Submits a form, so that the browser streams the ZIP to disk and the ids need not fit in an address. */
export function saveArchive(ids: string[]): void {
  const form = Object.assign(document.createElement('form'), { method: 'post', action: 'api/archive', hidden: true });
  form.append(Object.assign(document.createElement('input'), { name: 'ids', value: ids.join(',') }));
  document.body.append(form);
  form.submit();
  form.remove();
}
