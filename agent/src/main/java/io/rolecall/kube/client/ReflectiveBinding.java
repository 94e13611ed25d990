package io.rolecall.kube.client;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;
import tools.jackson.databind.introspect.AnnotatedMethod;

/**
 * Has Jackson call the models' constructors and setters by reflection. It would otherwise use method handles, which the native executable
 * can only interpret, and a preview of 50,000 pods would take three times as long.
 */
final class ReflectiveBinding extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier bean, BeanDeserializerBuilder builder) {
        List<SettableBeanProperty> properties = new ArrayList<>();
        builder.getProperties().forEachRemaining(properties::add);
        for (SettableBeanProperty property : properties) {
            if (property.getMember() instanceof AnnotatedMethod setter) {
                builder.addOrReplaceProperty(new Setter(property, setter.getAnnotated()), true);
            }
        }
        if (builder.getValueInstantiator().getDefaultCreator() instanceof AnnotatedConstructor constructor) {
            builder.setValueInstantiator(new Creator(builder.getValueInstantiator(), constructor.getAnnotated()));
        }
        return builder;
    }

    private static final class Setter extends SettableBeanProperty.Delegating {
        private final Method method;

        Setter(SettableBeanProperty property, Method method) {
            super(property);
            this.method = method;
        }

        @Override
        protected SettableBeanProperty withDelegate(SettableBeanProperty property) {
            return new Setter(property, method);
        }

        /** A null leaves the model's default, which for a list or a map is an empty one. */
        @Override
        public void deserializeAndSet(JsonParser parser, DeserializationContext context, Object model) {
            if (parser.hasToken(JsonToken.VALUE_NULL)) {
                return;
            }
            try {
                method.invoke(model, delegate.deserialize(parser, context));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot call " + method, e);
            }
        }
    }

    private static final class Creator extends ValueInstantiator.Delegating {
        private final Constructor<?> constructor;

        Creator(ValueInstantiator instantiator, Constructor<?> constructor) {
            super(instantiator);
            this.constructor = constructor;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) {
            try {
                return constructor.newInstance();
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot call " + constructor, e);
            }
        }
    }
}
