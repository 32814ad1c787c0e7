export * from './comments';
export * from './marker';
export * from './pull-request';
export * from './tracking-issue';
