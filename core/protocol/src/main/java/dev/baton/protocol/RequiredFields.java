package dev.baton.protocol;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/** Refuses a message that lacks a field not marked {@link Nullable}, or has a null in a list. */
final class RequiredFields extends JacksonAnnotationIntrospector {
  @Override
  public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
    if (member instanceof AnnotatedParameter field && isMessage(field)) {
      boolean optional =
          field
              .getDeclaringClass()
              .getRecordComponents()[field.getIndex()]
              .getAnnotatedType()
              .isAnnotationPresent(Nullable.class);
      return JsonSetter.Value.construct(optional ? Nulls.SET : Nulls.FAIL, Nulls.FAIL);
    }
    return super.findSetterInfo(config, member);
  }

  private static boolean isMessage(AnnotatedParameter field) {
    Class<?> type = field.getDeclaringClass();
    return type.isRecord()
        && type.getPackageName().startsWith(Wire.class.getPackageName())
        && field.getOwner().getParameterCount() == type.getRecordComponents().length;
  }
}
