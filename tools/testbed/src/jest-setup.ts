import { afterAll } from '@jest/globals';
import { removeFolders } from './folders';
import { isolate } from './isolate';

isolate();
afterAll(removeFolders);
