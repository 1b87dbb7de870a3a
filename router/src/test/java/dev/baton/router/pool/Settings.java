package dev.baton.router.pool;

import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** A pool's settings as Spring binds them. */
public final class Settings {
  private Settings() {}

  public static PoolSettings of(Map<String, ?> properties) {
    return new Binder(new MapConfigurationPropertySource(properties))
        .bindOrCreate("", PoolSettings.class);
  }
}
