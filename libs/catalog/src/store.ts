import bundled from './bundled.json';
import type { Catalog } from './catalog';

export const bundledCatalog = bundled as Catalog;

export async function loadCatalog(): Promise<Catalog> {
  return bundledCatalog;
}
