import { NeedsPerson } from '../yaml/source';
import type { Conversion } from './conversion';

export const signingRequest: Conversion = {
  kinds: ['CertificateSigningRequest'],
  convert(object, { edit, partial }) {
    if (partial) return;
    for (const spec of object.each('spec')) {
      const signer = spec.get('signerName');
      if (!signer || signer.text === 'kubernetes.io/legacy-unknown') {
        const reason =
          'v1 needs a signerName other than kubernetes.io/legacy-unknown. Choose the signer.';
        throw new NeedsPerson(signer ?? spec, reason);
      }
      const usages = spec.each('usages', '*');
      const repeated = usages.find(
        (usage, i) => usage.text && usages.findIndex(({ text }) => text === usage.text) < i,
      );
      if (repeated) throw new NeedsPerson(repeated, 'v1 refuses a repeated usage. Remove it.');
      edit.fillIn(spec, { usages: ['digital signature', 'key encipherment'] });
    }
  },
};
