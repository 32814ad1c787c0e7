export * from './expire';
export * from './home';
export * from './list';
export * from './lock';
export * from './logs';
export * from './write';
