package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns a Pod's one container into options of {@code podman run}, as a kubelet would. */
record PodContainer(Release release, Pod pod, String address) {
  Container spec() {
    return pod.getSpec().getContainers().getFirst();
  }

  List<String> arguments() throws IOException {
    List<String> words =
        new ArrayList<>(List.of("--cap-drop=all", "--security-opt=no-new-privileges"));
    var user = pod.getSpec().getSecurityContext();
    words.add("--user=%d:%d".formatted(user.getRunAsUser(), user.getRunAsGroup()));
    words.add("--read-only=" + spec().getSecurityContext().getReadOnlyRootFilesystem());
    // Nothing is writable but what the Pod mounts.
    words.addAll(List.of("--read-only-tmpfs=false", "--image-volume=ignore"));
    for (VolumeMount mount : spec().getVolumeMounts()) {
      String mode = Boolean.TRUE.equals(mount.getReadOnly()) ? "ro" : "rw";
      words.add("--volume=%s:%s:%s".formatted(folder(volume(mount)), mount.getMountPath(), mode));
    }
    words.add("--volume=%s:%s:ro".formatted(JitOptions.DIRECTIVES, JitOptions.MOUNTED_DIRECTIVES));
    environment().forEach((name, value) -> words.add("--env=" + name + "=" + value));
    words.add(spec().getImage());
    spec()
        .getArgs()
        .forEach(word -> words.add(word.replace("$(POD_IP)", environment().get("POD_IP"))));
    return words;
  }

  private Map<String, String> environment() {
    Map<String, String> variables = JitOptions.variables(JitOptions.MOUNTED_DIRECTIVES);
    variables.put("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    variables.put("KUBERNETES_SERVICE_PORT", Integer.toString(release.plane.port));
    // The chart turns these off, but they must do no harm in a Pod that has them.
    for (String service : List.of("BATON", "BATON_PREFILL", "BATON_DECODE")) {
      variables.put(service + "_PORT", "tcp://127.0.0.1:8000");
      variables.put(service + "_PORT_8000_TCP", "tcp://127.0.0.1:8000");
      variables.put(service + "_SERVICE_PORT", "8000");
    }
    spec().getEnv().forEach(variable -> variables.put(variable.getName(), value(variable)));
    return variables;
  }

  private String value(EnvVar variable) {
    var source = variable.getValueFrom();
    if (source == null) {
      return variable.getValue();
    }
    if (source.getSecretKeyRef() != null) {
      return release.secret(source.getSecretKeyRef().getName(), source.getSecretKeyRef().getKey());
    }
    assertThat(source.getFieldRef().getFieldPath()).isEqualTo("status.podIP");
    return address;
  }

  private Volume volume(VolumeMount mount) {
    return pod.getSpec().getVolumes().stream()
        .filter(volume -> volume.getName().equals(mount.getName()))
        .findAny()
        .orElseThrow();
  }

  /** Every claim holds the tiny models, and the only projected volume is the service account's. */
  private Path folder(Volume volume) throws IOException {
    if (volume.getPersistentVolumeClaim() != null) {
      return Path.of(Installation.TINY_MODEL).getParent();
    }
    Path folder = Files.createTempDirectory(release.plane.folder, volume.getName());
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    if (volume.getSecret() != null) {
      String name = volume.getSecret().getSecretName();
      var secret = release.client.secrets().inNamespace(release.namespace).withName(name).get();
      Map<String, String> files = new HashMap<>();
      volume.getSecret().getItems().forEach(item -> files.put(item.getKey(), item.getPath()));
      for (String key : files.isEmpty() ? secret.getData().keySet() : files.keySet()) {
        Files.writeString(folder.resolve(files.getOrDefault(key, key)), release.secret(name, key));
      }
    } else if (volume.getProjected() != null) {
      var accounts = release.client.serviceAccounts().inNamespace(release.namespace);
      var token = accounts.withName(pod.getSpec().getServiceAccountName()).tokenRequest();
      Files.writeString(folder.resolve("token"), token.getStatus().getToken());
      Files.writeString(folder.resolve("namespace"), release.namespace);
      Files.writeString(folder.resolve("ca.crt"), Files.readString(release.plane.certificate));
    }
    return folder;
  }
}
