export * from './checkpoint';
export { environmentFor } from './environment';
export * from './go';
export * from './run';
export * from './twice';
