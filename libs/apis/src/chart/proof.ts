import type { FileChange } from '../report';
import type { Target } from '../target';
import { mismatches, splitRendering, type Rendered } from './compare';
import type { ChartEdits } from './edits';
import type { Rendering, Workbench } from './helm';

interface Proof {
  /** The templates whose conversion helm disproved, and how. */
  failures: Map<string, string>;
  /** What the new chart renders. */
  rendered: Rendered[];
  /** Why helm could not render the old chart, if it never could. */
  obstacle?: string;
}

/** Checks that rendering the new chart gives the conversion of the old one's rendering. */
export class Prover {
  private readonly before = new Map<string, Rendering>();

  constructor(
    private readonly bench: Workbench,
    private readonly folder: string,
    private readonly target: Target,
  ) {}

  async prove(edits: ChartEdits): Promise<Proof> {
    const proof: Proof = { failures: new Map(), rendered: [] };
    const obstacles: string[] = [];
    const variants = edits.switches.length > 0 ? [[], edits.switches] : [[]];
    for (const switches of variants) {
      const key = JSON.stringify(switches);
      const old = this.before.get(key) ?? (await this.bench.render(switches));
      this.before.set(key, old);
      if ('error' in old) obstacles.push(old.error);
      else await this.compare(splitRendering(old.text), edits, switches, proof);
    }
    return obstacles.length === variants.length ? { ...proof, obstacle: obstacles[0] } : proof;
  }

  private async compare(
    old: Rendered[],
    edits: ChartEdits,
    switches: string[][],
    proof: Proof,
  ): Promise<void> {
    if (edits.files.length === 0) {
      proof.rendered.push(...old);
      return;
    }
    const rendering = await this.renderWith(edits.files, switches);
    const converted = edits.converted.map(({ path }) => path);
    if ('error' in rendering) {
      const named = converted.filter((path) =>
        rendering.error.includes(path.slice(this.folder.length)),
      );
      const reason = `helm cannot render Refit's conversion (${rendering.error}). Convert it by hand.`;
      for (const path of named.length > 0 ? named : converted) proof.failures.set(path, reason);
      return;
    }
    const fresh = splitRendering(rendering.text);
    proof.rendered.push(...fresh);
    if (mismatches({ old, fresh }, this.target).length === 0) return;

    const second = await this.bench.render(switches);
    const again = 'text' in second ? splitRendering(second.text) : old;
    for (const { template, field } of mismatches({ old, again, fresh }, this.target)) {
      const path = this.folder + template;
      const reason = `helm shows that Refit's conversion would get ${field} wrong in ${template}. Convert it by hand.`;
      for (const one of converted.includes(path) ? [path] : converted)
        proof.failures.set(one, reason);
    }
  }

  private async renderWith(files: FileChange[], switches: string[][]): Promise<Rendering> {
    for (const { path, after } of files) this.bench.put(path.slice(this.folder.length), after);
    const rendering = await this.bench.render(switches);
    for (const { path, before } of files) this.bench.put(path.slice(this.folder.length), before);
    return rendering;
  }
}
