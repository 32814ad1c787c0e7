import { accessReview } from './access-review';
import { autoscaler } from './autoscaler';
import type { Conversion } from './conversion';
import { customResourceDefinition } from './crd';
import { deviceRequests, resourceSlice } from './devices';
import { disruptionBudget } from './disruption-budget';
import { endpointSlice } from './endpoint-slice';
import { event } from './event';
import { ingress } from './ingress';
import { priorityLevel } from './priority-level';
import { roleBinding } from './role-binding';
import { signingRequest } from './signing-request';
import { webhooks } from './webhooks';
import { workload } from './workload';

const CONVERSIONS: Conversion[] = [
  accessReview,
  autoscaler,
  customResourceDefinition,
  deviceRequests,
  disruptionBudget,
  endpointSlice,
  event,
  ingress,
  priorityLevel,
  resourceSlice,
  roleBinding,
  signingRequest,
  webhooks,
  workload,
];

export function conversionOf(kind: string): Conversion | undefined {
  return CONVERSIONS.find(({ kinds }) => kinds.includes(kind));
}
