import type { Conversion } from './conversion';

const V1BETA1 = 'resource.k8s.io/v1beta1';

/** A request for one kind of device moved under `exactly`. */
export const deviceRequests: Conversion = {
  kinds: ['ResourceClaim', 'ResourceClaimTemplate'],
  moves: ['deviceClassName', 'selectors', 'allocationMode', 'count', 'adminAccess'],
  convert(object, { edit, from, kind }) {
    if (from !== V1BETA1) return;
    const spec = kind === 'ResourceClaim' ? ['spec'] : ['spec', 'spec'];
    for (const request of object.each(...spec, 'devices', 'requests', '*')) {
      if (!request.field('deviceClassName')) continue;
      const fields = request.fields.filter(({ key }) => key !== 'name');
      const exactly = Object.fromEntries(fields.map((field) => [field.key, field]));
      edit.replace(request, fields, { exactly });
    }
  },
};

/** What a device held under `basic` moved up a level. */
export const resourceSlice: Conversion = {
  kinds: ['ResourceSlice'],
  moves: ['basic'],
  convert(object, { edit }) {
    for (const device of object.each('spec', 'devices', '*')) {
      const basic = device.field('basic');
      const fields = basic?.value.fields ?? [];
      if (fields.length === 0) edit.remove(basic);
      else edit.replace(device, [basic], Object.fromEntries(fields.map((one) => [one.key, one])));
    }
  },
};
