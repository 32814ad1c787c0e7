export * from './home';
export * from './list';
export * from './write';
