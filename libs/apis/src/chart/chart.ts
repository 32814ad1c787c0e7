import type { Minor } from '@refit/model';
import { Evaluator, includedName, type Definition } from '../template/evaluator';
import type { Hole } from '../template/mask';
import { isDefinition, type Template } from '../template/syntax';
import { truthOf } from '../template/value';
import { View, type Surroundings } from '../template/view';
import type { Note } from '../yaml/editor';
import type { Node } from '../yaml/node';
import { parseStream } from '../yaml/parse';
import { NeedsPerson, type Source } from '../yaml/source';

const NUMERIC_PORT = /^[ -]*(?:port|containerPort):/;
const MAX_INCLUDES = 1000;

/** A chart's templates and default values, as the target sees them. */
export class Chart implements Surroundings {
  readonly evaluator: Evaluator;
  /** The holes that were read since this was last emptied, and that other values fill differently. */
  readonly openHoles: Note[] = [];
  private readonly definitions = new Map<string, Definition>();
  private readonly bodies = new Map<string, Node | undefined>();
  private includes = 0;
  private parsedValues?: Node[];

  /** `borrowed` are the templates of its subcharts, whose named templates it can use. */
  constructor(
    readonly templates: Template[],
    borrowed: Template[],
    readonly valuesFile: Source | undefined,
    to: Minor,
  ) {
    for (const template of [...borrowed, ...templates]) {
      for (const body of template.blocks.filter(isDefinition).flatMap((block) => block.branches)) {
        const name = body.condition?.type === 'literal' ? String(body.condition.value) : '';
        this.definitions.set(name, { template, body });
      }
    }
    this.evaluator = new Evaluator({
      to,
      values: () => this.values,
      definition: (name) => this.definitions.get(name),
    });
  }

  private get values(): Node | undefined {
    this.parsedValues ??= this.valuesFile ? parseStream(this.valuesFile) : [];
    return this.parsedValues[0];
  }

  /** Starts on another object. */
  forgetHoles(): void {
    this.openHoles.length = 0;
    this.includes = 0;
  }

  entriesOf({ template, source }: View, hole: Hole, node: Node): Node[] {
    const at = { source, start: hole.start };
    const key = node.owner?.key ?? 'this';
    const name = hole.expression && includedName(hole.expression);
    if (name !== undefined) {
      if (this.definitions.has(name) && ++this.includes < MAX_INCLUDES) return this.bodyOf(name);
      const reason = `Part of ${key} comes from the template ${name}, which Refit cannot read. Unpack the chart that defines it, or convert it by hand.`;
      throw new NeedsPerson(at, reason);
    }

    const value = hole.expression && this.evaluator.evaluate(template, hole.expression);
    const path = value?.path;
    const from = path ? ['.Values', ...path].join('.') : 'an expression';
    this.openHoles.push({
      at,
      reason: `Part of ${key} comes from ${from}. Check that what your own values put there suits the new API.`,
    });
    if (!value || !path) return [];
    const defaults = this.values?.each(...path).filter(({ type }) => type !== 'scalar') ?? [];
    const isSwitchedOff =
      truthOf(value) === false &&
      template
        .branchesAt(hole.start)
        .some(
          ({ condition }) =>
            condition && this.evaluator.evaluate(template, condition).path?.join() === path.join(),
        );
    return isSwitchedOff ? [] : defaults;
  }

  marginOf(name: string): number {
    const definition = this.definitions.get(name);
    if (!definition || definition.body.opener.trimsRight) return 0;
    const { template, body } = definition;
    const text = template.source.text.slice(body.start, body.end);
    return /^ *(?=[^\s{#])/m.exec(text)?.[0].length ?? 0;
  }

  needsNumber(path: string[]): boolean {
    return this.templates.some((template) =>
      template.outputs.some(({ start, expression }) => {
        const { source } = template;
        if (!NUMERIC_PORT.test(source.text.slice(source.lineStart(start), start))) return false;
        return this.evaluator.evaluate(template, expression).path?.join() === path.join();
      }),
    );
  }

  private bodyOf(name: string): Node[] {
    const definition = this.definitions.get(name);
    if (definition && !this.bodies.has(name)) {
      const { template, body } = definition;
      this.bodies.set(name, new View(template, body.parts, this).parse(body));
    }
    const body = this.bodies.get(name);
    return body ? [body] : [];
  }
}
