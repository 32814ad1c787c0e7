import fc from 'fast-check';
import { createMasker } from './mask';

function masked(secrets, ...chunks) {
  const masker = createMasker(secrets);
  return chunks.map((chunk) => masker.push(chunk)).join('') + masker.flush();
}

it('masks the same wherever the chunks break', () => {
  const secrets = ['hunter2-hunter2', 'hunter2-hunter2-longer'];
  const text = `a ${secrets[0]} b hunter2 ${secrets[1]}\n${secrets[0]}`;
  const cuts = fc.array(fc.nat(text.length), { maxLength: 12 });
  fc.assert(
    fc.property(cuts, (points) => {
      const sorted = [0, ...points.sort((a, b) => a - b)];
      const chunks = sorted.map((start, index) => text.slice(start, sorted[index + 1]));
      expect(masked(secrets, ...chunks)).toBe('a *** b hunter2 ***\n***');
    }),
    { seed: 1 },
  );
});

it('holds back only what may be the start of a secret', () => {
  expect(createMasker(['swordfish']).push('Applying... sword')).toBe('Applying... ');
});

it.each(['', 'u:', 'me:', 'bot:'])('masks base64 of the secret after %j', (prefix) => {
  const encoded = Buffer.from(`${prefix}correct-horse-battery\n`).toString('base64');
  expect(masked(['correct-horse-battery'], encoded)).toMatch(/^.{0,6}\*\*\*.{0,6}$/);
});

it('masks base64 that is wrapped over lines', () => {
  const secret = 'abcdefghij'.repeat(12);
  const wrapped = Buffer.from(secret).toString('base64').replace(/.{76}/g, '$&\n');
  expect(masked([secret], wrapped)).toBe('***\n***\n***');
});

it('masks a secret in a URL or in JSON, and each line of a long one', () => {
  expect(masked(['p@ss "word"'], 'p%40ss%20%22word%22 p@ss \\"word\\"')).toBe('*** ***');
  expect(masked(['{\n  first line\n  second line\n}'], '{ second line }')).toBe('{ *** }');
});
