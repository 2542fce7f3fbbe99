package dev.lakehop.ingest.parquet;

import static java.util.stream.Collectors.joining;

import dev.lakehop.streaming.codec.Bytes;
import dev.lakehop.streaming.codec.JsonWriter;
import dev.lakehop.streaming.codec.Kind;
import dev.lakehop.streaming.deadletter.BadRecord;
import dev.lakehop.streaming.deadletter.Reason;
import dev.lakehop.streaming.format.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A Parquet file's columns, held against the declared ones, and written as a JSON object. */
final class ParquetColumns {
  /** What a column needs beyond what Spark makes of it. */
  private enum Quirk {
    NONE,
    /** Spark reads a timestamp in nanoseconds as a bare number. */
    NANOSECONDS,
    /** Some writers do not mark their strings as such. */
    UNMARKED_TEXT
  }

  private static final class Member {
    final StructField field;
    final byte[] name;
    final JsonWriter writer;
    final Quirk quirk;

    Member(String name, DataType written, Quirk quirk) {
      field = DataTypes.createStructField(name, written, true);
      Bytes label = new Bytes(16);
      JsonWriter.writeString(UTF8String.fromString(name), label);
      this.name = label.add(':').copy();
      writer = new JsonWriter(written);
      this.quirk = quirk;
    }
  }

  private final List<StructField> read = new ArrayList<>();
  private final List<StructField> typed = new ArrayList<>();
  private boolean converts;
  private final Member[] members;
  private final InternalRow scratch = new GenericInternalRow(1);
  private final String remark;

  /** Throws {@link BadRecord} if no row of such a file could be taken. */
  ParquetColumns(MessageType schema, StructType declared) {
    ColumnNames names =
        new ColumnNames(declared, schema.getFields().stream().map(Type::getName).toList());
    names.require();
    List<Member> found = new ArrayList<>();
    List<String> remarks = new ArrayList<>(List.of(names.remark()));
    for (int i = 0; i < schema.getFieldCount(); i++) {
      Type column = schema.getType(i);
      StructField wanted = names.ordinalAt(i) < 0 ? null : declared.apply(names.ordinalAt(i));
      Optional<StructField> field = sparkField(column);
      if (field.isPresent()) {
        read.add(field.get());
        Member member = member(column, field.get().dataType(), wanted);
        found.add(member);
        StructField target = wanted == null ? field.get() : wanted;
        typed.add(target);
        converts |=
            member.quirk != Quirk.NONE
                || !target.dataType().equals(field.get().dataType())
                || Kind.of(target.dataType()).isNested();
      } else if (wanted == null) {
        remarks.add(
            "its column \"%s\" is left out, as Spark cannot read its type"
                .formatted(column.getName()));
      } else {
        throw cannotTake(wanted, column.toString());
      }
    }
    members = found.toArray(Member[]::new);
    remark = remarks.stream().filter(text -> !text.isEmpty()).collect(joining("; "));
  }

  private static Optional<StructField> sparkField(Type column) {
    try {
      return Optional.of(
              new ParquetToSparkSchemaConverter(false, true, true, true, true, false)
                  .convert(new MessageType("one", column))
                  .apply(0))
          .filter(field -> Kind.supports(field.dataType()));
    } catch (Exception unsupported) {
      // Scala throws its checked AnalysisException undeclared.
      return Optional.empty();
    }
  }

  private static Member member(Type column, DataType type, @Nullable StructField wanted) {
    Quirk quirk = Quirk.NONE;
    DataType written = type;
    if (column.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation time
        && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
        && Kind.of(type) == Kind.LONG) {
      quirk = Quirk.NANOSECONDS;
      written = time.isAdjustedToUTC() ? DataTypes.TimestampType : DataTypes.TimestampNTZType;
    } else if (wanted != null
        && Kind.of(type) == Kind.BINARY
        && Kind.of(wanted.dataType()) != Kind.BINARY) {
      quirk = Quirk.UNMARKED_TEXT;
      written = DataTypes.StringType;
    }
    if (wanted != null && !mayBecome(Kind.of(written), Kind.of(wanted.dataType()))) {
      throw cannotTake(wanted, written.simpleString());
    }
    return new Member(wanted == null ? column.getName() : wanted.name(), written, quirk);
  }

  private static boolean mayBecome(Kind from, Kind to) {
    if (from.isNested() || to.isNested()) {
      return from.isNested() && to.isNested() && (from == Kind.ARRAY) == (to == Kind.ARRAY);
    }
    return from == to
        || from == Kind.STRING
        || (from.isNumber() && (to.isNumber() || to.isTime()))
        || (from.isTime() && (to.isTime() || to == Kind.STRING));
  }

  private static BadRecord cannotTake(StructField wanted, String found) {
    return new BadRecord(
        Reason.TYPE,
        "column \"%s\" (%s) cannot take the file's, which is %s"
            .formatted(wanted.name(), wanted.dataType().simpleString(), found));
  }

  /** The columns to ask Spark for. */
  StructType read() {
    return DataTypes.createStructType(read);
  }

  /** The columns under their declared names, if all are single values of their declared types. */
  Optional<StructType> typed() {
    return converts
        ? Optional.empty()
        : Optional.of(new StructType(typed.toArray(StructField[]::new)));
  }

  StructType written() {
    return new StructType(
        Stream.of(members).map(member -> member.field).toArray(StructField[]::new));
  }

  String remark() {
    return remark;
  }

  void write(InternalRow row, Bytes out) {
    for (int i = 0; i < members.length; i++) {
      Member member = members[i];
      if (row.isNullAt(i)) {
        continue;
      }
      out.add(out.size() == 0 ? '{' : ',').add(member.name);
      switch (member.quirk) {
        case NONE -> member.writer.write(row, i, out);
        case UNMARKED_TEXT -> JsonWriter.writeString(UTF8String.fromBytes(row.getBinary(i)), out);
        case NANOSECONDS -> {
          scratch.setLong(0, Math.floorDiv(row.getLong(i), 1000));
          member.writer.write(scratch, 0, out);
        }
      }
    }
    (out.size() == 0 ? out.add('{') : out).add('}');
  }
}
