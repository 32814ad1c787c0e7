import type { Editor } from '../yaml/editor';
import type { Field, Node } from '../yaml/node';
import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

const HOSTNAME = 'kubernetes.io/hostname';
const ZONE = 'topology.kubernetes.io/zone';

function convertTopology(endpoint: Node, topology: Field, edit: Editor): void {
  const custom = topology.value.fields.find(({ key }) => key !== HOSTNAME && key !== ZONE);
  if (custom) {
    const reason = `v1 cannot store the topology key ${custom.key}. Remove it once nothing reads it.`;
    throw new NeedsPerson(custom, reason);
  }
  const hostname = topology.value.field(HOSTNAME);
  const named = endpoint.get('nodeName');
  if (hostname && named && named.value !== hostname.value.value) {
    throw new NeedsPerson(hostname, 'It differs from nodeName, and v1 keeps only one. Choose one.');
  }
  const entries = { nodeName: named ? undefined : hostname, zone: topology.value.field(ZONE) };
  if (entries.nodeName || entries.zone) edit.replace(endpoint, [topology], entries);
  else edit.remove(topology);
}

export const endpointSlice: Conversion = {
  kinds: ['EndpointSlice'],
  moves: ['topology'],
  convert(object, { edit }) {
    for (const endpoint of object.each('endpoints', '*')) {
      for (const topology of endpoint.all('topology')) convertTopology(endpoint, topology, edit);
    }
  },
};
