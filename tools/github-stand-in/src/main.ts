// Usage: main.ts PORT FOLDER. A process of its own, so that a test may run git synchronously.
import { createStandIn } from './server';

const [port = '', folder = ''] = process.argv.slice(2);
createStandIn(`http://127.0.0.1:${port}`, folder).listen(Number(port), '127.0.0.1');
