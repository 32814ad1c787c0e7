import type { Editor } from '../yaml/editor';
import type { Field, Node } from '../yaml/node';
import type { Entries } from '../yaml/render';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

/** A word in capitals is no name but a placeholder, which may stand for a number. */
const PORT_NAME = /^(?=.*[a-z])[a-z\d-]+$/;
const DNS_SUBDOMAIN = /^[a-z\d](?:[a-z\d.-]*[a-z\d])?$/;
const PLACEHOLDER = /[$<{]|^__\w+__$/;

function portKey(port: Node): string {
  const { markup } = port.source;
  if (markup && port.isTemplated) return markup.keyByType(port, 'number', 'name');
  if (typeof port.value === 'number') return 'number';
  if (PORT_NAME.test(port.text ?? '')) return 'name';
  const reason = "servicePort is neither a number nor a port's name. Write it as one of them.";
  throw new NeedsPerson(port, reason);
}

function serviceEntry(field: Field): Entries {
  return field.key === 'serviceName'
    ? { name: field }
    : { port: { [portKey(field.value)]: field } };
}

function convertBackend(backend: Node, edit: Editor): void {
  const fields = [...backend.all('serviceName'), ...backend.all('servicePort')];
  const optional = fields.filter((field) => !field.isCertain).length;
  if (
    optional > 0 &&
    (optional !== 2 || fields.length !== 2 || fields[0]?.key === fields[1]?.key)
  ) {
    // A template chooses among several names or ports, so each is rewritten where it stands.
    edit.nest(backend, 'service', fields, serviceEntry);
  } else {
    edit.replace(backend, fields, { service: Object.assign({}, ...fields.map(serviceEntry)) });
  }
}

/** Charts sometimes compute the key `http`, so the paths are looked for under any key. */
function pathsOf(spec: Node): Node[] {
  const protocols = spec.each('rules', '*').flatMap((rule) => rule.fields);
  return protocols
    .filter(({ key }) => key !== 'host')
    .flatMap(({ value }) => value.each('paths', '*'));
}

function assertSecretNames(spec: Node): void {
  for (const secret of spec.each('tls', '*', 'secretName')) {
    if (!secret.text || DNS_SUBDOMAIN.test(secret.text) || PLACEHOLDER.test(secret.text)) continue;
    const reason = `v1 refuses the secretName ${secret.text}. Name a Secret in the Ingress's namespace.`;
    throw new NeedsPerson(secret, reason);
  }
}

export const ingress: Conversion = {
  kinds: ['Ingress'],
  moves: ['backend', 'serviceName', 'servicePort'],
  obsolete: ['serviceName', 'servicePort'],
  repoint(pointer, value) {
    const port = typeof value === 'number' ? 'number' : 'name';
    if (!/\/service(?:Name|Port)$/.test(pointer)) return undefined;
    return pointer
      .replace(/^\/spec\/backend\//, '/spec/defaultBackend/')
      .replace(/serviceName$/, 'service/name')
      .replace(/servicePort$/, `service/port/${port}`);
  },
  convert(object, { edit }) {
    for (const spec of object.each('spec')) {
      if (!spec.source.markup) assertSecretNames(spec);
      for (const backend of spec.all('backend')) {
        edit.rename(backend, 'defaultBackend');
        convertBackend(backend.value, edit);
      }
      for (const path of pathsOf(spec)) {
        for (const backend of path.all('backend')) {
          const before = backend.map === path || path.source.markup ? backend : undefined;
          edit.fillIn(path, { pathType: 'ImplementationSpecific' }, { before });
          convertBackend(backend.value, edit);
        }
      }
    }
  },
};
