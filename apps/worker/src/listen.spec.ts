import { parseListen } from './listen';

test.each([
  ['8080', '127.0.0.1'],
  [':8080', '127.0.0.1'],
  ['localhost:8080', 'localhost'],
  ['[::1]:8080', '::1'],
])('%s means %s', (text, host) => {
  expect(parseListen(text)).toEqual({ host, port: 8080 });
});

test.each(['', 'localhost', ':70000', 'http://localhost:8080'])('%j is refused', (text) => {
  expect(() => parseListen(text)).toThrow('is not an address to listen on');
});
