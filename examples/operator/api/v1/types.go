// Package v1 holds the Curfew API.
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Curfew says when a set of workloads sleeps.
type Curfew struct {
	metav1.TypeMeta `json:",inline"`
	// The standard metadata.
	metav1.ObjectMeta `json:"metadata,omitempty"`
	// What the owner asks for.
	Spec CurfewSpec `json:"spec"`
}

// CurfewSpec is a nightly schedule.
type CurfewSpec struct {
	// The deployments that sleep.
	Selector metav1.LabelSelector `json:"selector"`
	// The hour, in UTC, at which they are scaled to zero.
	From int `json:"from"`
	// The hour, in UTC, at which they come back.
	Until int `json:"until"`
}

// Covers reports whether the workloads sleep at the given hour.
func (s CurfewSpec) Covers(hour int) bool {
	if s.From <= s.Until {
		return s.From <= hour && hour < s.Until
	}
	return s.From <= hour || hour < s.Until
}
