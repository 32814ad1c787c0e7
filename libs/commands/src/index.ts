export * from './checkpoint';
export { environmentFor } from './environment';
export * from './run';
export * from './twice';
