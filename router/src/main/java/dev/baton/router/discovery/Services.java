package dev.baton.router.discovery;

import dev.baton.router.RouterProperties;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.discovery.simple.InstanceProperties;
import org.springframework.cloud.client.discovery.simple.SimpleDiscoveryClient;
import org.springframework.cloud.client.discovery.simple.SimpleDiscoveryProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The services that nodes are instances of, and the discovery client that finds them. */
@Configuration(proxyBeanMethods = false)
public class Services {
  public static final String PREFILL = "baton-prefill";
  public static final String DECODE = "baton-decode";

  @Bean
  DiscoveryClient nodes(RouterProperties settings) throws InterruptedException {
    return settings.podSelector().isBlank()
        ? listed(settings)
        : new PodDiscoveryClient(ServiceAccount.config(System.getenv()), settings.podSelector());
  }

  private static DiscoveryClient listed(RouterProperties settings) {
    SimpleDiscoveryProperties list = new SimpleDiscoveryProperties();
    list.setInstances(
        Map.of(PREFILL, instances(settings.prefillUrl()), DECODE, instances(settings.decodeUrl())));
    list.afterPropertiesSet();
    return new SimpleDiscoveryClient(list);
  }

  private static List<InstanceProperties> instances(List<URI> urls) {
    return urls.stream().map(Services::instance).toList();
  }

  private static InstanceProperties instance(URI url) {
    InstanceProperties instance = new InstanceProperties();
    instance.setUri(url);
    return instance;
  }
}
