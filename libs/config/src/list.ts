import * as z from 'zod';

/** One item stands for a list of one. */
export function listOf<Item extends string>(item: z.ZodType<Item, string>): z.ZodType<Item[]> {
  return z.union([item, z.array(item)]).transform((value) => [value].flat() as Item[]);
}
