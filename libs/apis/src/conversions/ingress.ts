import type { Editor } from '../yaml/editor';
import type { Node } from '../yaml/node';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

const PORT_NAME = /^(?=.*[a-z])[a-z\d-]+$/i;
const DNS_SUBDOMAIN = /^[a-z\d](?:[a-z\d.-]*[a-z\d])?$/;

function portKey(port: Node): string {
  const { markup } = port.source;
  if (markup && port.isTemplated) return markup.keyByType(port, 'number', 'name');
  if (typeof port.value === 'number') return 'number';
  if (PORT_NAME.test(port.text ?? '')) return 'name';
  const reason = "servicePort is neither a number nor a port's name. Write it as one of them.";
  throw new NeedsPerson(port, reason);
}

function convertBackend(backend: Node, edit: Editor): void {
  const names = backend.all('serviceName');
  const ports = backend.all('servicePort');
  const [name] = names;
  const [port] = ports;
  if (!name && !port) return;
  if (
    name &&
    port &&
    names.length === 1 &&
    ports.length === 1 &&
    name.isCertain === port.isCertain
  ) {
    const service = { name, port: { [portKey(port.value)]: port } };
    edit.replace(backend, [name, port], { service });
    return;
  }
  // A template chooses among several names or ports, so each is rewritten where it stands.
  const fields = [...names, ...ports].sort((a, b) => a.start - b.start);
  edit.nest(backend, 'service', fields, (field) =>
    field.key === 'serviceName' ? { name: field } : { port: { [portKey(field.value)]: field } },
  );
}

function assertSecretNames(spec: Node): void {
  for (const secret of spec.each('tls', '*', 'secretName')) {
    if (secret.isTemplated || !secret.text || DNS_SUBDOMAIN.test(secret.text)) continue;
    const reason = `v1 refuses the secretName ${secret.text}. Name a Secret in the Ingress's namespace.`;
    throw new NeedsPerson(secret, reason);
  }
}

export const ingress: Conversion = {
  kinds: ['Ingress'],
  moves: ['backend', 'serviceName', 'servicePort'],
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
      for (const path of spec.each('rules', '*', 'http', 'paths', '*')) {
        const backends = path.all('backend');
        for (const backend of backends) {
          const before = backend.map === path || path.source.markup ? backend : undefined;
          edit.fillIn(path, { pathType: 'ImplementationSpecific' }, { before });
          convertBackend(backend.value, edit);
        }
      }
    }
  },
};
