// Command curfew enforces the Curfew on its standard input, once.
package main

import (
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	v1 "example.com/curfew/api/v1"
)

func main() {
	var curfew v1.Curfew
	if err := json.NewDecoder(os.Stdin).Decode(&curfew); err != nil {
		log.Fatal(err)
	}
	replicas := "--replicas=1"
	if curfew.Spec.Covers(time.Now().UTC().Hour()) {
		replicas = "--replicas=0"
	}
	selector := metav1.FormatLabelSelector(&curfew.Spec.Selector)
	err := retry.OnError(retry.DefaultBackoff, func(error) bool { return true }, func() error {
		return exec.Command("kubectl", "scale", "deployment", "-n", curfew.Namespace, "-l", selector, replicas).Run()
	})
	if err != nil {
		log.Fatal(err)
	}
}
